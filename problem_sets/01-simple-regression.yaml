# The stories and data in these sets are invented. Choose a secret seed before you build one for a class.
title: "Homework 1: Simple regression"
seed: simple-regression
problems:
  - id: simple-line
    title: Delivery rounds
    text: |
      A bicycle courier noted the number of parcels $x$ and the time $y$, in minutes, of {{ n }} delivery rounds.

      {{ table(x, y, headers=["Parcels $x$", "Minutes $y$"]) }}

      Fit the line $\hat y = \hat\beta_0 + \hat\beta_1 x$ by least squares.
    data:
      n: 5
      x: sort(sample(2, 16, n))
      y: round(uniform(18, 30) + uniform(3, 5) * x + normal(0, 6, n))
      x0: integer(x[1], x[n])
    solve: {ols: y ~ x, at: x0}
    require: [r2 > 0.7, r2 < 0.97, b0 > 10, all(x != x0), abs(x0 - xbar) > 1]
    ask:
      - {id: xbar, unit: parcels}
      - {id: ybar, unit: min}
      - {id: b1, unit: min per parcel}
      - {id: b0, unit: min}
      - {id: fit, prompt: "Predict the time of a round with {{ x0 }} parcels.", unit: min}
      - r2
