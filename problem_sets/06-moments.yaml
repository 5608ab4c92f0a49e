# The stories and data in these sets are invented.
title: "Homework 6: The method of moments"
problems:
  - id: gamma-moments
    title: Rain from storms
    text: |
      A rain gauge caught these amounts, in millimetres, in {{ n }} summer storms:

      {{ x }}.

      Model them as a random sample from a gamma distribution, and use the method of moments.
    data:
      n: 8
      x: round(gamma(uniform(2, 4), uniform(4, 7), n))
    solve: {mom: x ~ gamma}
    require: [shape_hat > 1.2, shape_hat < 8, scale_hat > 1.5]
    ask:
      - {id: xbar, unit: mm}
      - shape_hat
      - {id: scale_hat, unit: mm}

  - id: normal-moments
    title: Filling bottles
    text: |
      A line fills bottles of apple juice. A sample of {{ n }} held, in millilitres,

      {{ x }}.

      Model the contents as $N(\mu, \sigma^2)$, and use the method of moments.
    data:
      n: 8
      x: round(normal(uniform(752, 757), uniform(3, 6), n))
      c: 750
    solve: {mom: x ~ normal}
    define:
      short:
        value: pnorm(c, mu_hat, sigma_hat)
        symbol: \hat P(X < c)
        label: the share of bottles below the labelled amount $c$
        min: 0
        max: 1
    require: [sigma_hat > 2, 0.4 < (mu_hat - c) / sigma_hat < 1.1]
    ask:
      - {id: mu_hat, unit: ml}
      - {id: sigma_hat, unit: ml}
      - id: short
        prompt: By the fitted distribution, what is the probability that a bottle holds less than the {{ c }} ml on its label?
        decimals: 4
        mistakes:
          - {value: 1 - short, message: "This is the area above the label. The question asks for the area below it."}

  - id: uniform-moments
    title: Waiting for a ferry
    text: |
      A ferry leaves every $\theta$ minutes. A visitor who does not know the timetable came to the pier
      {{ n }} times, and waited these numbers of minutes:

      {{ x }}.

      Treat the waits as a random sample, and use the method of moments.
    data:
      n: 7
      x: round(uniform(0, uniform(20, 45), n), 1)
    solve: {mom: x ~ uniform}
    require: [all(x > 0), 0.75 * x_max < theta_hat < 1.2 * x_max]
    ask:
      - {id: estimator, type: formula, value: theta_hat, prompt: 'Give the moment estimator of $\theta$ as a formula.'}
      - {id: theta_hat, prompt: Its value for these data, unit: min}
      - id: possible
        prompt: Could all of these waits have happened if $\theta$ were equal to your estimate?
        choices: {Possible: theta_hat >= x_max, Impossible: else}

  - id: beta-moments
    title: Moss cover
    text: |
      A botanist estimated the proportion of ground covered by moss in {{ n }} squares of a bog:

      {{ x }}.

      Model the proportions as a random sample from a beta distribution with shapes $\alpha$ and $\beta$, and use
      the method of moments.
    data:
      n: 8
      x: round(beta(uniform(1.5, 3), uniform(2, 4), n), 2)
    solve: {mom: x ~ beta}
    require: [m2 > 0.02, alpha_hat > 1, beta_hat > 1]
    decimals: 5
    ask:
      - xbar
      - m2
      - alpha_hat
      - beta_hat

  - id: geometric-moments
    title: Calls before a donation
    text: |
      A fundraiser noted how many calls ended in a refusal before each of {{ n }} donations:

      {{ x }}.

      Assume that each call brings a donation independently with probability $p$, and use the method of moments.
    data:
      n: integer(9, 13)
      x: geometric(uniform(0.15, 0.3), n) - 1
      k: 5 * integer(4, 12)
    solve: {mom: x ~ geometric, from: 0}
    define:
      calls:
        value: k / p_hat
        symbol: \hat E(N)
        label: the estimated mean number of calls for $k$ donations
    require: [0.13 < p_hat < 0.35]
    decimals: 4
    ask:
      - xbar
      - p_hat
      - id: calls
        prompt: By your estimate, how many calls in all are needed on average for {{ k }} donations?
        mistakes:
          - {value: k * xbar, message: "This counts the refusals only. The calls that bring a donation count too."}
