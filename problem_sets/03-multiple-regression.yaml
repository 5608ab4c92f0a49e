# The stories and data in these sets are invented.
title: "Homework 3: Multiple regression"
problems:
  - id: two-predictors
    title: Taxi fares
    text: |
      A traveller kept {{ n }} taxi receipts, each with the distance $x_1$ in kilometres, the time spent
      waiting $x_2$ in minutes, and the fare with tip $y$ in euros.

      {{ table(x1, x2, y, headers=["Distance $x_1$", "Waiting $x_2$", "Fare $y$"]) }}

      Fit $\hat y = \hat\beta_0 + \hat\beta_1 x_1 + \hat\beta_2 x_2$ by solving the normal equations.
    data:
      n: 6
      x1: sort(sample(2, 14, n))
      x2: sample(0, 12, n)
      y: round(uniform(4, 7) + uniform(1.8, 2.6) * x1 + uniform(0.5, 0.9) * x2 + normal(0, 1.3, n))
      distance: integer(5, 10)
      waiting: integer(3, 9)
    solve: {ols: y ~ x1 + x2, at: {x1: distance, x2: waiting}}
    require: ["abs(cor(x1, x2)) < 0.6", b0 > 2, b2 > 0.3, sse > 1, not any(x1 == distance and x2 == waiting)]
    ask:
      - {id: b1, unit: euros per km}
      - {id: b2, unit: euros per min}
      - {id: b0, unit: euros}
      - {id: fit, prompt: "Predict the fare for {{ distance }} km with {{ waiting }} minutes of waiting.", unit: euros}

  - id: quadratic
    title: Nitrogen and barley
    text: |
      On {{ n }} plots, barley was given $x$ sacks of nitrogen fertiliser per hectare, and yielded $y$ tonnes
      per hectare.

      {{ table(x, y, headers=["Sacks $x$", "Yield $y$"]) }}

      Too much nitrogen lowers the yield, so fit $\hat y = \hat\beta_0 + \hat\beta_1 x + \hat\beta_2 x^2$.
    data:
      n: 5  # so that every mean comes out even
      x: seq(0, 4)
      y: round(uniform(6.5, 8) - uniform(0.35, 0.5) * (x - uniform(2.3, 3))^2 + normal(0, 0.25, n), 1)
    solve: {ols: y ~ x + x^2}
    define:
      best: {value: -b1 / (2 * b2), symbol: x^*, label: the dose with the greatest fitted yield, min: 0}
    require: [b2 < -0.25, 2 < best < 3.5]
    decimals: 4
    derivations: false
    ask:
      - b0
      - b1
      - b2
      - id: best
        unit: sacks
        mistakes:
          - {value: -b1 / b2, message: "The derivative of the squared term has a factor of 2, which is missing here."}

  - id: log-growth
    title: Yeast
    text: |
      A brewer counted the yeast in a starter, $y$ in millions of cells per millilitre, $x$ hours after pitching.

      {{ table(x, y, headers=["Hours $x$", "Cells $y$"]) }}

      Growth is close to exponential, so fit $\widehat{\ln y} = \hat\beta_0 + \hat\beta_1 x$ by least squares.
    data:
      n: 6
      x: sort(sample(0, 10, n))
      y: round(uniform(8, 16) * exp(uniform(0.2, 0.32) * x + normal(0, 0.1, n)))
    solve: {ols: ln(y) ~ x}
    define:
      doubling: {value: ln(2) / b1, symbol: T, label: the time in which the fitted count doubles, min: 0}
    decimals: 4
    derivations: false
    ask:
      - b1
      - b0
      - id: doubling
        unit: hours
        mistakes:
          - {value: 2 / b1, message: "Doubling adds ln 2 to the logarithm of the count, and not 2."}

  - id: power-law
    title: Trout
    text: |
      A hatchery measured the length $x$, in centimetres, and mass $y$, in grams, of {{ n }} trout.

      {{ table(x, y, headers=["Length $x$", "Mass $y$"]) }}

      Fit $\widehat{\ln y} = \hat\beta_0 + \hat\beta_1 \ln x$ by least squares, with software.
    data:
      n: 8
      x: sort(sample(12, 45, n))
      y: round(uniform(0.009, 0.013) * x^uniform(2.85, 3.15) * exp(normal(0, 0.1, n)))
      k: 5 * integer(2, 6)
    solve: {ols: ln(y) ~ ln(x)}
    define:
      heavier:
        value: (1 + k / 100)^b1
        symbol: K
        label: the ratio of the two fitted masses
    require: ["x[n] > 2.2 * x[1]"]
    decimals: 5
    derivations: false
    ask:
      - b1
      - b0
      - id: heavier
        prompt: By what factor does the fitted mass grow when a trout is {{ k }}% longer?
        mistakes:
          - value: 1 + b1 * k / 100
            message: Multiplying the percentage by the slope is close only for small changes. Raise the ratio of lengths to the power of the slope.
            credit: 0.5

  - id: long-regression
    title: Rents
    text: |
      A letting agent lists {{ n }} flats with their `area` in square metres, `distance` from the centre in
      kilometres, `storey` and monthly `rent` in euros.

      {{ table(area, distance, storey, rent) }}

      With software, regress the rent on area, distance and storey, with an intercept. Assume independent
      normal errors of equal variance.
    data:
      n: 120
      area: integer(28, 110, n)
      distance: round(uniform(0.5, 12, n), 1)
      storey: integer(0, 8, n)
      rent: round(420 + uniform(8, 12) * area - uniform(18, 30) * distance + uniform(4, 9) * storey + normal(0, 90, n))
    solve: {ols: rent ~ area + distance + storey}
    require: [0.9 < t_b3 < 3]
    decimals: 4
    derivations: false
    ask:
      - {id: b1, prompt: The coefficient of area, unit: euros per m²}
      - {id: b2, prompt: The coefficient of distance, unit: euros per km}
      - {id: b3, prompt: The coefficient of storey, unit: euros per storey}
      - {id: s, unit: euros}
      - id: decision
        prompt: In a two-sided test at the 5% level, does the storey matter once area and distance are allowed for?
        choices: {Significant: p_b3 < 0.05, Not significant: else}
