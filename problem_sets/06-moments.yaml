# The stories and data in these sets are invented. Choose a secret seed before you build one for a class.
title: "Homework 6: The method of moments"
seed: moments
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
