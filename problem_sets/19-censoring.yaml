# The stories and data in these sets are invented.
title: "Homework 19: Censored lifetimes"
problems:
  - id: censored-exponential
    title: Fans still running
    text: |
      A test bench ran {{ n }} cooling fans for up to {{ stop }} weeks. The table has the weeks $x$ that each fan ran,
      with $d = 1$ if it failed then, and $d = 0$ if it was still running when the test ended.

      {{ table(x, d, headers=["Weeks $x$", "Failed $d$"]) }}

      Treat the lifetimes as independent and exponential.
    data:
      n: 10
      stop: integer(10, 14)
      life: round(exponential(1 / uniform(8, 12), n) + 0.1, 1)
      x: pmin(life, stop)
      d: life < stop
      weeks: integer(3, 6)
    solve: {mle: x ~ exponential, observed: d, of: {S: exp(-rate * weeks)}}
    require: [5 <= events <= 8]
    decimals: 4
    ask:
      - {id: rate_hat, unit: per week}
      - {id: se_rate, unit: per week}
      - {id: S_hat, prompt: "Estimate the probability that a fan lasts more than {{ weeks }} weeks."}

  - id: censored-weibull
    title: Ropes taken out of service
    text: |
      A climbing hall followed {{ n }} ropes. Those with $d = 1$ wore out after $x$ weeks. Those with $d = 0$ were
      still sound after $x$ weeks, when their wall was rebuilt.

      {{ table(x, d, headers=["Weeks $x$", "Worn out $d$"]) }}

      Treat the lifetimes as a random sample from a Weibull distribution, and use software. A shape of 1 would mean
      that ropes do not age.
    data:
      n: 12
      life: ceil(weibull(uniform(1.6, 2.4), uniform(25, 35), n))
      rebuilt: integer(15, 50, n)
      x: pmin(life, rebuilt)
      d: life <= rebuilt
    solve: {mle: x ~ weibull, observed: d, h0: {shape: 1}}
    require: [7 <= events <= 10, 1.5 < lrt < 9]
    derivations: false
    ask:
      - shape_hat
      - {id: scale_hat, unit: weeks, decimals: 2}
      - {id: lrt, decimals: 2}
      - id: decision
        prompt: At the 5% level, is there evidence that ropes age?
        choices: {Reject: p_lrt < 0.05, Do not reject: else}
