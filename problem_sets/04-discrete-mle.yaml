# The stories and data in these sets are invented.
title: "Homework 4: Discrete likelihoods"
problems:
  - id: bernoulli-mle
    title: Old seed
    text: |
      A seed library sowed {{ n }} beans from an old packet, and wrote 1 for each that sprouted and 0 for each
      that did not:

      {{ x }}.

      Assume that each bean sprouts independently with probability $p$.
    data:
      n: integer(31, 49)
      x: bernoulli(uniform(0.55, 0.75), n)
    solve: {mle: x ~ bernoulli}
    require: [0.52 < p_hat < 0.8]
    decimals: 4
    ask:
      - {id: p_hat, prompt: 'The maximum likelihood estimate $\hat p$'}
      - {id: se_p, prompt: Its large-sample standard error}
      - {id: p_low, prompt: The lower limit of the 95% Wald interval for $p$}
      - {id: p_high, prompt: Its upper limit}

  - id: binomial-mle
    title: Cracked tiles
    text: |
      Tiles come in boxes of {{ m }}. A builder opened a delivery and counted the cracked tiles in each box.

      {{ table(x, boxes, headers=["Cracked tiles", "Boxes"]) }}

      Assume that each tile is cracked independently with probability $p$.
    data:
      m: pick([6, 8])
      cracked: binomial(m, uniform(0.12, 0.22), integer(30, 60))
      x: seq(0, max(cracked))
      boxes: tally(cracked, x)
    solve: {mle: x ~ binomial(trials=m), freq: boxes}
    define:
      whole:
        value: (1 - p_hat)^m
        symbol: \hat P(X = 0)
        label: the estimated probability that every tile in a box is whole
        min: 0
        max: 1
    require: [p_hat > 0.1]
    decimals: 4
    ask:
      - {id: xbar, prompt: 'The mean number of cracked tiles in a box, $\bar x$'}
      - {id: p_hat, prompt: 'The maximum likelihood estimate $\hat p$'}
      - id: whole
        prompt: Find the maximum likelihood estimate of the probability that a box has no cracked tile.
        mistakes:
          - value: boxes[1] / sum(boxes)
            message: This is the share of such boxes in the delivery. Put the estimate of p into the binomial probability instead.

  - id: poisson-mle
    title: Lifeboat launches
    text: |
      A lifeboat station counted its launches in each of {{ n }} weeks.

      {{ table(x, weeks, headers=["Launches", "Weeks"]) }}

      Treat the weekly counts as a random sample from a Poisson distribution with rate $\lambda$.
    data:
      launches: poisson(uniform(1.3, 2.2), integer(40, 70))
      x: seq(0, max(launches))
      weeks: tally(launches, x)
    solve: {mle: x ~ poisson, freq: weeks}
    define:
      busy:
        value: 1 - exp(-rate_hat) * (1 + rate_hat)
        symbol: \hat P(X \ge 2)
        label: the estimated probability of two or more launches in a week
        min: 0
        max: 1
    require: [rate_hat > 1.15]
    decimals: 4
    ask:
      - {id: rate_hat, unit: launches per week}
      - {id: se_rate, unit: launches per week}
      - id: busy
        prompt: Find the maximum likelihood estimate of the probability of two or more launches in a week.
        mistakes:
          - {value: 1 - exp(-rate_hat), message: "This is for one or more. Take away the probability of exactly one as well."}
      - id: derive
        type: manual
        points: 2
        prompt: Show that your estimate is a maximum of the log-likelihood, and not a minimum.
        answer: >-
          The second derivative is $-\sum x_i / \lambda^2$, where the sum is of all the weekly counts. It is
          negative for every $\lambda > 0$, so the log-likelihood is concave and its one stationary point is the
          maximum.

  - id: geometric-mle
    title: Starting a mower
    text: |
      On {{ n }} mornings, a groundskeeper counted the pulls of the cord that it took to start a mower:

      {{ x }}.

      Assume that each pull succeeds independently with probability $p$.
    data:
      n: integer(9, 13)
      x: geometric(uniform(0.22, 0.38), n)
      k: integer(2, 4)
    solve: {mle: x ~ geometric}
    define:
      stubborn:
        value: (1 - p_hat)^k
        symbol: \hat P(X > k)
        label: the estimated probability that the first $k$ pulls all fail
        min: 0
        max: 1
    require: [0.18 < p_hat < 0.42]
    decimals: 4
    ask:
      - {id: estimator, type: formula, value: p_hat, prompt: 'Give the maximum likelihood estimator $\hat p$ as a formula.'}
      - {id: p_hat, prompt: Its value for these data}
      - id: stubborn
        prompt: Find the maximum likelihood estimate of the probability that more than {{ k }} pulls are needed.
        mistakes:
          - value: (1 - p_hat)^(k - 1)
            message: This is for {{ k }} or more pulls. More than {{ k }} means that the first {{ k }} all fail.
      - loglik
