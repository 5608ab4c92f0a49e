# The stories and data in these sets are invented.
title: "Chi-squared tests and analysis of variance"
problems:
  - id: equal-shares
    title: Four doors
    text: |
      A museum counted the visitors who chose each of its four doors in one hour.

      | | North | East | South | West |
      | --- | --- | --- | --- | --- |
      | Visitors | {{ counts[1] }} | {{ counts[2] }} | {{ counts[3] }} | {{ counts[4] }} |

      Test whether the doors are equally popular.
    data:
      counts: poisson(shuffle([24, 30, 33, 41]), 4)
    solve: {chisq: counts}
    require: [3 < chi2 < 13]
    ask:
      - {id: E1, value: "expected[1]", prompt: The expected count at each door}
      - chi2
      - df
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: given-shares
    title: Snapdragons
    text: |
      A breeder's model says that a cross gives red, pink and white flowers in the ratio 1 : 2 : 1. Her seedlings
      flowered as follows.

      | | Red | Pink | White |
      | --- | --- | --- | --- |
      | Plants | {{ counts[1] }} | {{ counts[2] }} | {{ counts[3] }} |
    data:
      counts: poisson([40, 62, 25], 3)
    solve: {chisq: counts, probabilities: [1/4, 1/2, 1/4]}
    require: [1.5 < chi2 < 11]
    ask:
      - {id: E2, value: "expected[2]", prompt: The number of pink plants that the model expects}
      - chi2
      - df
      - id: decision
        prompt: What do you decide about the model at the 5% level?
        choices: {Reject: chi2 > critical, Do not reject: else}

  - id: two-by-two
    title: Nest boxes
    text: |
      A warden hung nest boxes facing north or south, and noted in spring which were in use.

      | | In use | Empty |
      | --- | --- | --- |
      | North | {{ north[1] }} | {{ north[2] }} |
      | South | {{ south[1] }} | {{ south[2] }} |

      Test whether use is independent of direction.
    data:
      north: "[integer(30, 44), integer(18, 28)]"
      south: "[integer(20, 30), integer(26, 38)]"
    solve: {chisq: [north, south]}
    require: [1.5 < chi2 < 9]
    ask:
      - {id: E11, value: "expected[1, 1]", prompt: The expected number of north-facing boxes in use}
      - chi2
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: two-way-table
    title: Paying for lunch
    text: |
      A canteen recorded how a random sample of students and of staff paid.

      | | Cash | Card | Phone |
      | --- | --- | --- | --- |
      | Students | {{ students[1] }} | {{ students[2] }} | {{ students[3] }} |
      | Staff | {{ staff[1] }} | {{ staff[2] }} | {{ staff[3] }} |

      Test whether the way of paying is independent of who pays.
    data:
      students: poisson([16, 38, 46], 3)
      staff: poisson([17, 30, 19], 3)
    solve: {chisq: [students, staff]}
    require: [2 < chi2 < 11, min(expected) >= 5]
    ask:
      - {id: E23, value: "expected[2, 3]", prompt: The expected number of staff who pay by phone}
      - chi2
      - df
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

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
