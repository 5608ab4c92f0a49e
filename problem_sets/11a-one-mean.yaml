# The stories and data in these sets are invented.
title: "Inference for one mean"
problems:
  - id: z-test
    title: A rope works
    text: |
      The breaking loads of a factory's ropes are normal with a known standard deviation of {{ sigma }} kg. The
      catalogue gives the mean as {{ claim }} kg. A buyer tests {{ n }} ropes and finds a mean of {{ xbar }} kg. Is the
      true mean lower than the catalogue says?
    data:
      sigma: integer(18, 30)
      claim: 10 * integer(60, 90)
      n: integer(10, 24)
      xbar: round(claim - uniform(0.9, 2.4) * sigma / sqrt(n), 1)
    solve: {ttest: x, given: [n, xbar], sigma: sigma, h0: claim, alternative: less}
    ask:
      - {id: se, unit: kg}
      - z
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: t-interval
    title: Tadpoles
    text: |
      A class measured the lengths $x$ of {{ n }} tadpoles from a pond, in millimetres. Assume a random sample from a
      normal population.

      {{ table(x, headers=["Length $x$"]) }}
    data:
      n: integer(5, 7)
      x: round(normal(integer(18, 26), 4, n), 1)
    solve: {ttest: x, level: 0.9}
    require: [s > 2.5]
    ask:
      - {id: xbar, unit: mm}
      - {id: s, unit: mm}
      - t_crit
      - {id: low, unit: mm}
      - {id: high, unit: mm}

  - id: one-sample-t
    title: Candles
    text: |
      A chandler says that her candles burn for {{ claim }} minutes on average. A customer timed {{ n }} of them.

      {{ table(x, headers=["Minutes $x$"]) }}

      Assume normal burning times, and test her claim against a two-sided alternative.
    data:
      n: 7
      claim: 10 * integer(18, 30)
      x: round(normal(claim + pick([-11, 11]), 12, n))
    solve: {ttest: x, h0: claim}
    require: [1.4 < abs(t) < 3.4]
    ask:
      - {id: xbar, unit: min}
      - {id: s, unit: min}
      - t
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}
