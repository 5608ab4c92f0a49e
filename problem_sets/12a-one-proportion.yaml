# The stories and data in these sets are invented.
title: "Inference for one proportion"
problems:
  - id: proportion-interval
    title: Garden ponds
    text: |
      Volunteers visited a random sample of {{ n }} garden ponds in a county, and found newts in {{ k }} of them.
    data:
      n: integer(120, 260)
      k: round(n * uniform(0.2, 0.42))
    solve: {proportion: k, trials: n}
    decimals: 4
    ask:
      - estimate
      - se
      - low
      - high
      - id: meaning
        type: manual
        prompt: What does "95% confidence" say about this method?
        answer: Of all the samples that could be drawn, about 95% give an interval that holds the county's true share.

  - id: proportion-test
    title: Late parcels
    text: |
      A carrier promises that no more than {{ promised }}% of its parcels arrive late. In a random sample of {{ n }}
      parcels, {{ k }} were late. Is that evidence against the promise?
    data:
      promised: pick([10, 12, 15, 20])
      n: integer(150, 320)
      k: round(n * promised / 100 + uniform(0.9, 2.5) * sqrt(n * promised * (100 - promised)) / 100)
    solve: {proportion: k, trials: n, h0: promised / 100, alternative: greater, se: h0}
    decimals: 4
    ask:
      - estimate
      - se
      - {id: z, decimals: 3}
      - p
      - id: decision
        prompt: What do you decide about $H_0$ at the 5% level?
        choices: {Reject: p < 0.05, Do not reject: else}

  - id: sample-size
    title: Planning a poll
    text: |
      In a pilot survey, {{ k }} of {{ n }} residents wanted a market square closed to cars. The council now wants
      a 95% confidence interval whose margin of error is at most $m = {{ m }}$.
    data:
      n: integer(40, 80)
      k: round(n * uniform(0.62, 0.8))
      m: pick([0.03, 0.035, 0.04, 0.045, 0.05])
    solve: {proportion: k, trials: n, interval: wald, correction: false}
    define:
      needed: {value: ceil((z_crit / m)^2 * estimate * (1 - estimate)), symbol: n^*}
    decimals: 4
    ask:
      - estimate
      - {id: margin, prompt: The margin of error of the pilot's own 95% interval}
      - id: needed
        prompt: Taking the pilot's proportion as a guide, what is the smallest sample that will do?
        decimals: 0
        mistakes: [{value: ceil((z_crit / m)^2 / 4), message: This is for a proportion of one half. Use the pilot's.}]
