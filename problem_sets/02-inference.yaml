# The stories and data in these sets are invented.
title: "Homework 2: Inference for a line"
problems:
  - id: slope-test
    title: Compost and tomatoes
    text: |
      A gardener gave {{ n }} tomato beds different amounts of compost $x$, in kilograms, and weighed each
      bed's crop $y$, also in kilograms.

      {{ table(x, y, headers=["Compost $x$", "Crop $y$"]) }}

      Assume $y = \beta_0 + \beta_1 x + \varepsilon$ with independent normal errors of equal variance. Test
      $H_0\colon \beta_1 = 0$ against $H_1\colon \beta_1 \ne 0$.
    data:
      n: 7
      x: sort(sample(1, 12, n))
      y: round(uniform(18, 26) + uniform(0.6, 1.3) * x + normal(0, 3.5, n))
    solve: {ols: y ~ x}
    require: [1.4 < t_b1 < 4.2]
    decimals: 4
    derivations: false
    ask:
      - b1
      - {id: b0, unit: kg}
      - {id: s, unit: kg}
      - {id: se_b1, prompt: 'The standard error of the slope, $\mathrm{se}(\hat\beta_1)$'}
      - t_b1
      - p_b1
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p_b1 < 0.05, Do not reject: else}

  - id: slope-interval
    title: Drying paint
    text: |
      A paint maker timed how long a coat takes to dry, $y$ in minutes, at {{ n }} levels of relative humidity,
      $x$ in percent.

      {{ table(x, y, headers=["Humidity $x$", "Minutes $y$"]) }}

      Assume a straight line with independent normal errors of equal variance.
    data:
      n: 8
      x: 5 * sort(sample(6, 17, n))
      y: round(uniform(25, 45) + uniform(1.1, 1.7) * x + normal(0, 7, n))
      claim: round(uniform(0.9, 1.9), 1)
    solve: {ols: y ~ x, level: 0.9}
    require: [t_b1 > 6, se_b1 > 0.1]
    decimals: 4
    derivations: false
    ask:
      - b1
      - {id: b0, unit: min}
      - {id: se_b1, prompt: 'The standard error of the slope, $\mathrm{se}(\hat\beta_1)$'}
      - b1_low
      - b1_high
      - id: label
        prompt: The tin says that each point of humidity adds {{ claim }} minutes. Where does that lie against your interval?
        choices: {Below: claim < b1_low, Above: claim > b1_high, Inside: else}

  - id: two-intervals
    title: A kiln
    text: |
      A pottery recorded the load $x$, in kilograms, and the electricity used $y$, in kilowatt hours, for
      {{ n }} firings of its kiln.

      {{ table(x, y, headers=["Load $x$", "Electricity $y$"]) }}

      Assume a straight line with independent normal errors of equal variance. The next load weighs
      {{ x0 }} kg.
    data:
      n: 6
      x: 2 * sort(sample(1, 10, n))
      y: round(uniform(8, 14) + uniform(1, 1.5) * x + normal(0, 3, n))
      x0: 2 * integer(2, 8) + 1
    solve: {ols: y ~ x, at: x0}
    require: [r2 > 0.75, 1.5 < s < 4.5, "x[1] < x0 < x[n]"]
    decimals: 4
    derivations: false
    ask:
      - {id: b1, unit: kWh per kg}
      - {id: b0, unit: kWh}
      - {id: fit, prompt: Predict the electricity for that load., unit: kWh}
      - {id: s, unit: kWh}
      - {id: ci_low, prompt: The lower end of the 95% confidence interval for the mean use at that load, unit: kWh}
      - {id: ci_high, prompt: Its upper end, unit: kWh}
      - {id: pi_low, prompt: The lower end of the 95% prediction interval for the next firing, unit: kWh}
      - {id: pi_high, prompt: Its upper end, unit: kWh}
      - id: wider
        type: manual
        prompt: Which interval would shrink to a point if the pottery recorded more and more firings, and why?
        answer: >-
          The confidence interval, because it reflects only our doubt about the line. The prediction interval
          also holds the scatter of one firing about the line, which more data does not reduce.

  - id: anova-table
    title: Shelf space
    text: |
      In {{ n }} branches, a grocer gave oat milk $x$ facings on the shelf and sold $y$ cartons in a week.

      {{ table(x, y, headers=["Facings $x$", "Cartons $y$"]) }}

      Fit a line by least squares and complete its analysis of variance. Assume independent normal errors of
      equal variance.
    data:
      n: 8
      x: sort(sample(2, 14, n))
      y: round(uniform(30, 45) + uniform(1.8, 3) * x + normal(0, 7, n))
    solve: {ols: y ~ x}
    require: [4 < f < 35]
    decimals: 4
    derivations: false
    ask:
      - sst
      - ssr
      - sse
      - f
      - id: decision
        prompt: What does the $F$ test at the 1% level decide about the hypothesis that the slope is zero?
        choices: {Reject: "f > qf(0.99, 1, df)", Do not reject: else}

  - id: one-sided-test
    title: Sleep and reaction time
    text: |
      A driving school asked {{ n }} learners how many hours $x$ they had slept, and measured their reaction
      time $y$ in milliseconds. The means, sample standard deviations and correlation were

      $$\bar x = {{ xbar }}, \quad s_x = {{ sx }}, \quad \bar y = {{ ybar }}, \quad s_y = {{ sy }}, \quad r = {{ r }}.$$

      Assume a straight line with independent normal errors of equal variance. Test
      $H_0\colon \beta_1 = 0$ against $H_1\colon \beta_1 < 0$.
    data:
      n: integer(14, 26)
      xbar: round(uniform(6.5, 7.5), 1)
      sx: round(uniform(1.1, 1.6), 1)
      ybar: integer(270, 320)
      sy: integer(25, 45)
      r: round(-uniform(0.25, 0.55), 2)
    solve: {ols: y ~ x, given: [n, xbar, ybar, sx, sy, r]}
    define:
      p_lower: {value: "pt(t_b1, df)", symbol: p, label: the one-sided p-value}
    require: [t_b1 > -2.6]
    decimals: 4
    derivations: false
    ask:
      - {id: b1, unit: ms per hour}
      - t_b1
      - id: p_lower
        mistakes:
          - {value: 2 * p_lower, message: "This counts both tails. The alternative is one-sided, so only the lower tail counts."}
          - {value: 1 - p_lower, message: "This is the upper tail. The alternative is a negative slope, so take the lower tail."}
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p_lower < 0.05, Do not reject: else}
