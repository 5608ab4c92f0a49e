# The stories and data in these sets are invented.
title: "Homework 16: Logistic regression"
problems:
  - id: logistic-fit
    title: Cuttings that root
    text: |
      A nursery planted {{ n }} fig cuttings of length $x$, in centimetres. It noted $y = 1$ for each that took root,
      and $y = 0$ for each that did not.

      {{ table(x, y, headers=["Length $x$", "Rooted $y$"]) }}

      With software, fit a logistic regression of $y$ on $x$.
    data:
      n: 20
      x: sort(integer(6, 28, n))
      y: bernoulli(1 / (1 + exp(uniform(0.18, 0.26) * (16 - x))))
      length: integer(19, 24)
    solve: {glm: y ~ x, family: binomial, at: length}
    require: [0.1 < b1 < 0.5]
    decimals: 4
    ask:
      - b0
      - b1
      - {id: exp_b1, prompt: "By what factor do the odds of rooting grow with each further centimetre?"}
      - {id: fit, prompt: "Estimate the probability that a cutting of {{ length }} cm takes root."}

  - id: dose-response
    title: Cracked tiles
    text: |
      A steel ball was dropped on roof tiles from a height of $x$ decimetres. At each height $m$ new tiles were used,
      and $y$ of them cracked.

      {{ table(x, m, y, headers=["Height $x$", "Tiles $m$", "Cracked $y$"]) }}

      With software, fit a logistic regression for the probability of a crack.
    data:
      x: seq(2, 12, 2)
      m: integer(18, 30, 6)
      y: binomial(m, 1 / (1 + exp(uniform(0.35, 0.55) * (uniform(6, 8) - x))))
    solve: {glm: y ~ x, family: binomial, trials: m}
    define:
      half: {value: -b0 / b1, symbol: "x_{50}", label: the height at which half of all tiles are estimated to crack}
    decimals: 4
    derivations: false
    ask:
      - b1
      - se_b1
      - {id: b1_low, decimals: 3}
      - {id: b1_high, decimals: 3}
      - id: half
        unit: dm
        decimals: 2
        mistakes:
          - value: (0.5 - b0) / b1
            message: A probability of one half means log-odds of 0, so set the linear predictor to 0 and not to 0.5.
