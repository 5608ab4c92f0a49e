# The stories and data in these sets are invented.
title: "Homework 17: Poisson regression"
problems:
  - id: poisson-fit
    title: Moths at a lamp
    text: |
      On {{ n }} nights a naturalist counted the moths $y$ at a lamp, and noted the temperature $x$ in degrees
      Celsius and whether the sky was clear.

      {{ table(sky, x, y, headers=["Sky", "Temperature $x$", "Moths $y$"]) }}

      With software, fit a Poisson regression with the log link on the temperature and the sky.
    data:
      n: 10
      sky: shuffle(rep(["clear", "overcast"], 5))
      x: integer(8, 21, n)
      y: poisson(exp(uniform(0.8, 1.2) + uniform(0.07, 0.1) * x + uniform(0.2, 0.45) * (sky == "overcast")))
    solve: {glm: y ~ x + sky, family: poisson}
    require: [b1 > 0.03, 1.2 < z_b2 < 2.8]
    derivations: false
    ask:
      - {id: b1, prompt: The coefficient of the temperature, decimals: 4}
      - {id: exp_b2, prompt: "At the same temperature, how many times as many moths are expected under an overcast sky?"}
      - {id: z_b2, prompt: The Wald statistic for the hypothesis that the sky makes no difference}
      - {id: p_b2, prompt: Its two-sided p-value}

  - id: poisson-rates
    title: Burst water mains
    text: |
      In each of {{ n }} districts, a utility knows the length $t$ of its mains in kilometres, their mean age $x$ in
      decades, and the number $y$ of bursts last year.

      {{ table(t, x, y, headers=["Length $t$", "Age $x$", "Bursts $y$"]) }}

      With software, fit a Poisson regression in which the logarithm of the rate of bursts per kilometre is linear
      in the age.
    data:
      n: 8
      t: 5 * integer(4, 24, n)
      x: sort(sample(15, 85, n)) / 10
      y: poisson(t * exp(uniform(-2.6, -2.2) + uniform(0.06, 0.14) * x))
    solve: {glm: y ~ x, family: poisson, exposure: t}
    require: [b1 > 0.04, 1.5 < lrt < 11, deviance > 2]
    derivations: false
    ask:
      - {id: b1, decimals: 4}
      - deviance
      - {id: lrt, prompt: The likelihood-ratio statistic for the hypothesis that the age makes no difference}
      - id: decision
        prompt: What does this test say at the 5% level?
        choices: {Reject: p_lrt < 0.05, Do not reject: else}
