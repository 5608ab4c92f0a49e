# The stories and data in these sets are invented.
title: "Comparing two means"
problems:
  - id: paired-t
    title: A typing course
    text: |
      An office measured the typing speed of {{ n }} clerks, in words a minute, before and after a short course.

      {{ table(before, after, headers=["Before", "After"]) }}

      Assume that the changes are normal. Does the course raise the mean speed?
    data:
      n: 7
      before: sample(35, 75, n)
      after: before + round(normal(3, 4, n))
    solve: {ttest: [after, before], paired: true, alternative: greater}
    require: [1.1 < t < 3]
    ask:
      - estimate
      - s
      - t
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: welch-t
    title: Two composts
    text: |
      A nursery grew sunflowers in bark or in peat, and measured their heights in centimetres after a month.

      {{ table(compost, height, headers=["Compost", "Height"]) }}

      Assume independent samples from normal populations. Do the mean heights differ?
    data:
      compost: rep(["bark", "peat"], [5, 8])
      height: round([normal(47, 9, 5), normal(37, 3, 8)])
    solve: {ttest: height ~ compost}
    require: [s1 > 2 * s2, 1.5 < t < 4]
    ask:
      - {id: estimate, unit: cm}
      - {id: se, unit: cm}
      - t
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: pooled-t
    title: Two routes
    text: |
      A courier timed independent trips to the depot by two routes, in minutes. Assume that the times are normal.

      | Route | Trips | Mean | Standard deviation |
      | --- | --- | --- | --- |
      | Ring road | {{ n1 }} | {{ xbar1 }} | {{ s1 }} |
      | Town centre | {{ n2 }} | {{ xbar2 }} | {{ s2 }} |
    data:
      n1: integer(5, 7)
      xbar1: round(uniform(31, 36), 1)
      s1: round(uniform(3, 3.8), 1)
      n2: integer(11, 14)
      xbar2: round(xbar1 - uniform(2, 8), 1)
      s2: round(uniform(4.6, 5.4), 1)
    solve:
      ttest: [ring, centre]
      given: [n1, xbar1, s1, n2, xbar2, s2]
      variances: equal
      groups: [the ring road, the town centre]
    ask:
      - {id: sp, unit: min}
      - {id: se, unit: min}
      - df
      - {id: low, unit: min}
      - {id: high, unit: min}
      - id: differ
        prompt: Does the interval show that the mean times differ?
        choices: {They differ: low > 0 or high < 0, Not shown: else}
