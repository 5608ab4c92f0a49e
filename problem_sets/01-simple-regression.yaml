# The stories and data in these sets are invented.
title: "Homework 1: Simple regression"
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

  - id: line-by-sums
    title: Second-hand cameras
    text: |
      A shop lists {{ n }} used cameras of one model, with their age $x$ in years and price $y$ in euros.

      {{ table(x, y, headers=["Age $x$", "Price $y$"]) }}

      {{ scatter(x, y, xlabel="Age (years)", ylabel="Price (euros)") }}

      Fit the line $\hat y = \hat\beta_0 + \hat\beta_1 x$ by least squares.
    data:
      n: 6
      x: sort(sample(1, 10, n))
      y: 5 * round((uniform(520, 640) - uniform(30, 42) * x + normal(0, 38, n)) / 5)
      k: integer(2, 5)
    solve: {ols: y ~ x}
    require: [r2 > 0.7, r2 < 0.97, all(y > 50), "abs(residual[k]) > 15"]
    decimals: 4
    derivations: false
    ask:
      - sxx
      - sxy
      - {id: b1, unit: euros per year}
      - {id: b0, unit: euros}
      - id: e_k
        prompt: Find the residual of the camera that is {{ x[k] }} years old.
        value: residual[k]
        unit: euros
      - r
      - id: meaning
        type: manual
        points: 2
        prompt: Say what the slope means for someone who wants to buy one of these cameras.
        answer: >-
          Among cameras of about these ages, one that is a year older is listed on average for
          {{ round(-b1) }} euros less. This describes the average, and not each camera.

  - id: origin-line
    title: A spring
    text: |
      A spring was loaded with {{ n }} forces $x$, in newtons, and its extension $y$ was read in millimetres.

      {{ table(x, y, headers=["Force $x$", "Extension $y$"]) }}

      No force gives no extension, so fit the line $\hat y = \hat\beta_1 x$ through the origin.
    data:
      n: 5
      x: sort(sample(1, 12, n))
      y: round(uniform(6, 14) * x + normal(0, 3, n))
      x0: integer(2, 11) + 0.5
    solve: {ols: y ~ 0 + x, at: x0}
    require: [all(y > 0), sse > 12, "x[1] < x0 < x[n]"]
    decimals: 4
    ask:
      - {id: estimator, type: formula, value: b1, prompt: 'Give the least squares estimator $\hat\beta_1$ as a formula.'}
      - {id: b1, unit: mm per N}
      - {id: fit, prompt: "Predict the extension under a force of {{ x0 }} N.", unit: mm}
      - {id: sse, unit: mm²}

  - id: line-from-summaries
    title: Oak trees
    text: |
      A forester measured the trunk diameter $x$ (cm) and height $y$ (m) of {{ n }} oaks, and kept only the
      means, the sample standard deviations and the correlation:

      $$\bar x = {{ xbar }}, \quad s_x = {{ sx }}, \quad \bar y = {{ ybar }}, \quad s_y = {{ sy }}, \quad r = {{ r }}.$$

      Find the least squares line $\hat y = \hat\beta_0 + \hat\beta_1 x$.
    data:
      n: integer(30, 60)
      xbar: round(uniform(38, 52), 1)
      sx: round(uniform(8, 12), 1)
      ybar: round(uniform(21, 26), 1)
      sy: round(uniform(2.8, 4.2), 1)
      r: round(uniform(0.6, 0.88), 2)
      x0: round(xbar + pick([-1, 1]) * uniform(6, 14))
    solve: {ols: y ~ x, given: [n, xbar, ybar, sx, sy, r], at: x0}
    define:
      explained:
        value: 100 * r^2
        symbol: 100 R^2
        label: the percentage accounted for
    require: [b0 > 6]
    decimals: 4
    derivations: false
    ask:
      - {id: b1, unit: m per cm}
      - {id: b0, unit: m}
      - {id: fit, prompt: "Predict the height of an oak with a diameter of {{ x0 }} cm.", unit: m}
      - id: explained
        prompt: What percentage of the variation in height does the line account for?
        unit: "%"
        decimals: 2
        mistakes:
          - {value: 100 * r, message: "This is the correlation. The share accounted for is its square."}

  - id: line-from-file
    title: Heating a school
    text: |
      Here are {{ n }} days from a school's heating log, with the mean outdoor temperature $x$ in °C and the
      gas burnt $y$ in cubic metres. The log is invented.

      {{ table(x, y, headers=["Temperature $x$", "Gas $y$"]) }}

      Fit the line $\hat y = \hat\beta_0 + \hat\beta_1 x$ by least squares, with a calculator or software.
    csv: {file: invented-heating-log.csv, rows: 10, columns: {x: temperature_c, y: gas_m3}}
    data:
      d: integer(3, 8)
    solve: {ols: y ~ x}
    define:
      extra:
        value: -b1 * d
        symbol: \Delta \hat y
        label: the change in the prediction
    require: [r2 < 0.97, r2 > 0.6, xbar > 2]
    derivations: false
    ask:
      - {id: b1, unit: m³ per °C}
      - {id: b0, unit: m³}
      - id: extra
        prompt: How much more gas does the line predict for a day that is {{ d }} °C colder than another?
        unit: m³
      - r2
