# The stories and data in these sets are invented.
title: "Homework 14: Factors and nested models"
problems:
  - id: parallel-lines
    title: Three flours
    text: |
      A bakery let {{ n }} loaves prove for $x$ minutes each, and measured their height $y$ in millimetres. Each
      loaf was made with one of three flours.

      {{ table(flour, x, y, headers=["Flour", "Minutes $x$", "Height $y$"]) }}

      With software, fit three parallel lines: one slope for the time, and a shift for each flour.
    data:
      n: 12
      flour: rep(["rye", "spelt", "wheat"], [4, 4, 4])
      x: 5 * integer(6, 18, n)
      y: >-
        round(uniform(45, 55) + uniform(0.3, 0.5) * x + uniform(7, 12) * (flour == "spelt")
        + uniform(18, 26) * (flour == "wheat") + normal(0, 2.5, n))
      minutes: 5 * integer(9, 15)
    solve: {ols: y ~ x + flour, at: {x: minutes, flour: wheat}}
    define:
      gap:
        value: b3 - b2
        symbol: d
        label: the fitted height of a wheat loaf less that of a spelt loaf that proved as long
    require: [b1 > 0.2, b2 > 3, gap > 3]
    derivations: false
    ask:
      - {id: b1, prompt: The common slope, unit: mm per min}
      - {id: b2, prompt: "How much higher is a spelt loaf than a rye loaf that proved as long?", unit: mm}
      - id: gap
        unit: mm
        mistakes:
          - {value: b3, message: This compares wheat with the base level. Subtract the coefficient of spelt.}
      - {id: fit, prompt: "Predict the height of a wheat loaf after {{ minutes }} minutes.", unit: mm}

  - id: separate-slopes
    title: Two kinds of tyre
    text: |
      A courier firm measured the tread $y$, in millimetres, that was left on {{ n }} tyres after $x$ thousand
      kilometres. Half were summer tyres and half were winter tyres.

      {{ table(tyre, x, y, headers=["Tyre", "Distance $x$", "Tread $y$"]) }}

      With software, fit a model with the distance, the kind of tyre and their interaction. Assume independent
      normal errors of equal variance.
    data:
      n: 12
      tyre: rep(["summer", "winter"], [6, 6])
      x: ["sort(sample(2, 30, 6))", "sort(sample(2, 30, 6))"]
      y: >-
        round(8 - uniform(0.1, 0.13) * x + (0.8 - uniform(0.02, 0.06) * x) * (tyre == "winter")
        + normal(0, 0.25, n), 1)
    solve: {ols: y ~ x * tyre}
    define:
      winter_slope: {value: b1 + b3, symbol: m, label: the slope of the fitted line for winter tyres}
    require: [-4 < t_b3 < -1.2]
    decimals: 4
    derivations: false
    ask:
      - {id: b3, prompt: The coefficient of the interaction}
      - id: winter_slope
        unit: mm per 1000 km
        mistakes:
          - {value: b3, message: The interaction is the difference between the slopes. Add the slope of the base level.}
      - {id: t_b3, prompt: The $t$ statistic for the hypothesis that the two lines are parallel, decimals: 3}
      - id: decision
        prompt: At the 5% level, do the two kinds wear at different rates?
        choices: {The rates differ: p_b3 < 0.05, No evidence that they differ: else}

  - id: partial-f
    title: Pump running costs
    text: |
      A water board recorded, for {{ n }} pumps, the daily energy $y$ in kilowatt-hours, the volume pumped $x_1$ in
      hundreds of cubic metres, the age $x_2$ in years and the months $x_3$ since the last service.

      {{ table(x1, x2, x3, y, headers=["Volume $x_1$", "Age $x_2$", "Months $x_3$", "Energy $y$"]) }}

      With software, compare the model that has all three predictors with the one that has the volume alone. Both
      have an intercept. Assume independent normal errors of equal variance.
    data:
      n: 12
      x1: sort(sample(4, 30, n))
      x2: integer(1, 20, n)
      x3: integer(1, 18, n)
      y: round(15 + uniform(5, 7) * x1 + uniform(0.5, 1.2) * x2 + uniform(0.3, 0.9) * x3 + normal(0, 6, n))
    solve: {ols: y ~ x1 + x2 + x3, versus: y ~ x1}
    require: [1.8 < f_partial < 12]
    derivations: false
    ask:
      - {id: sse, prompt: The error sum of squares of the full model, decimals: 2}
      - {id: sse_reduced, decimals: 2}
      - f_partial
      - p_partial
      - id: decision
        prompt: At the 5% level, do age and service add anything to the volume?
        choices: {They do: p_partial < 0.05, No evidence that they do: else}
