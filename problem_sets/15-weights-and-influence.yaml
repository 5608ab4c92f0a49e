# The stories and data in these sets are invented.
title: "Homework 15: Weights and influence"
problems:
  - id: weighted-line
    title: Averaged readings
    text: |
      A laboratory calibrated a sensor at {{ n }} concentrations $x$, in milligrams per litre. Each response $y$, in
      millivolts, is the mean of $w$ readings, so its variance is proportional to $1/w$.

      {{ table(x, y, w, headers=["Concentration $x$", "Response $y$", "Readings $w$"]) }}

      Fit a line by weighted least squares, with weights $w$.
    data:
      n: 5
      x: sort(sample(1, 12, n))
      w: shuffle([1, 1, 3, 6, 9])
      y: round(uniform(8, 14) + uniform(2, 3.5) * x + normal(0, 4 / sqrt(w)), 1)
    solve: {ols: y ~ x, weights: w}
    require: [b0 > 3, b1 > 1]
    ask:
      - {id: xbar, unit: mg/L}
      - {id: ybar, unit: mV}
      - {id: b1, unit: mV per mg/L}
      - {id: b0, unit: mV}

  - id: influential-point
    title: One long delivery
    text: |
      A florist timed {{ n }} deliveries: $x$ is the distance in kilometres and $y$ the time in minutes.

      {{ table(x, y, headers=["Distance $x$", "Time $y$"]) }}

      Fit a line by least squares. The last delivery went much further than the others.
    data:
      n: 7
      x: ["sort(sample(1, 10, 6))", "integer(14, 18)"]
      y: round(uniform(6, 10) + uniform(2, 3) * x + normal(0, 3, n) + (x > 12) * uniform(-10, 10))
    solve: {ols: y ~ x}
    require: ["abs(residual[7]) > 0.8", "0.3 < cooks[7] < 4", "abs(cooks[7] - 1) > 0.1"]
    derivations: false
    ask:
      - {id: h7, value: "leverage[7]", prompt: The leverage of the last delivery}
      - {id: e7, value: "residual[7]", prompt: Its residual, unit: min}
      - mse
      - {id: D7, value: "cooks[7]", prompt: Its Cook's distance}
      - id: verdict
        prompt: By the rule that a Cook's distance above 1 marks an influential point, is this one?
        choices: {Influential: D7 > 1, Not influential: else}
