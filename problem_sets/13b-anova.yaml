# The stories and data in these sets are invented.
title: "Analysis of variance"
problems:
  - id: one-way-anova
    title: Three flours
    text: |
      A baker made loaves from three flours, and measured how high each rose, in millimetres.

      {{ table(flour, rise, headers=["Flour", "Rise"]) }}

      Assume independent normal errors of equal variance, and test whether the mean rise is the same for all three.
    data:
      flour: rep(["rye", "spelt", "wheat"], [4, 3, 5])
      rise: round(normal(rep([62, 67, 71], [4, 3, 5]), 5, 12))
    solve: {anova: rise ~ flour}
    require: [2 < f < 9]
    ask:
      - ssb
      - ssw
      - f
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: anova-from-summaries
    title: Battery brands
    text: |
      A magazine ran torches on four brands of battery until they went out, and reported the hours.

      {{ table(brand, sizes, means, sds, headers=["Brand", "Torches", "Mean", "Standard deviation"]) }}

      Assume independent normal errors of equal variance.
    data:
      brand: ["A", "B", "C", "D"]
      sizes: integer(4, 7, 4)
      means: round(normal(22, 2, 4), 1)
      sds: round(uniform(1.6, 2.6, 4), 1)
    solve: {anova: hours ~ brand, given: [sizes, means, sds], level: 0.99}
    require: [2 < f < 10]
    ask:
      - {id: grand_mean, unit: h}
      - msb
      - msw
      - f
      - id: decision
        prompt: At the 1% level, what do you decide about the hypothesis that the four means are equal?
        choices: {Reject: f > critical, Do not reject: else}
