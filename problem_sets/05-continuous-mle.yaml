# The stories and data in these sets are invented.
title: "Homework 5: Continuous likelihoods"
problems:
  - id: normal-mle
    title: Loaves
    text: |
      A baker weighed {{ n }} loaves from one morning's batch. Their weights, in grams, were

      {{ x }}.

      Treat them as a random sample from $N(\mu, \sigma^2)$, with both parameters unknown.
    data:
      n: 8
      x: round(normal(uniform(490, 520), uniform(6, 12), n))
    solve: {mle: x ~ normal}
    require: [s2 > 15]
    ask:
      - {id: mu_hat, unit: g}
      - {id: sigma2_hat, unit: g²}
      - {id: s2, prompt: "Apply Bessel's correction to find the unbiased estimate $s^2$ of the variance.", unit: g²}

  - id: exponential-mle
    title: A help desk
    text: |
      These are {{ n }} gaps, in minutes, between calls to a help desk:

      {{ x }}.

      Treat them as a random sample from an exponential distribution.
    data:
      n: 10
      x: round(exponential(1 / uniform(3, 6), n), 1)
      t: integer(3, 7)
    solve: {mle: x ~ exponential}
    define:
      quiet:
        value: exp(-rate_hat * t)
        symbol: \hat P(X > t)
        label: the estimated probability of a gap longer than $t$
        min: 0
        max: 1
    require: [all(x > 0), 2.5 < xbar < 7]
    decimals: 4
    ask:
      - {id: rate_hat, unit: calls per min}
      - {id: se_rate, unit: calls per min}
      - id: quiet
        prompt: Find the maximum likelihood estimate of the probability that a gap is longer than {{ t }} minutes.
        mistakes:
          - {value: 1 - exp(-rate_hat * t), message: "This is the probability of a shorter gap. Take it from 1."}

  - id: known-mean
    title: Checking a balance
    text: |
      A technician put a reference mass of exactly {{ mass }} mg on one balance {{ n }} times, and read

      {{ x }}.

      The balance has no bias, so treat the readings as a random sample from $N(\mu, \sigma^2)$.
    data:
      n: 6
      mass: pick([100, 200, 500])
      x: round(normal(mass, uniform(1.5, 3), n), 1)
    solve: {mle: x ~ normal(mu=mass)}
    require: [sigma2_hat > 1.5, "abs(xbar - mass) > 0.2 * sigma_hat"]
    ask:
      - {id: sigma2_hat, unit: mg²}
      - {id: sigma_hat, unit: mg}
      - loglik

  - id: lognormal-mle
    title: Dust in a workshop
    text: |
      An inspector measured the wood dust in a workshop's air on {{ n }} shifts, in milligrams per cubic metre:

      {{ x }}.

      Treat the readings as a random sample from a lognormal distribution.
    data:
      n: 7
      x: round(lognormal(uniform(0.7, 1.2), uniform(0.45, 0.7), n), 1)
    solve: {mle: x ~ lognormal}
    define:
      typical: {value: exp(mu_hat), symbol: \hat m, label: the maximum likelihood estimate of the median}
      average:
        value: exp(mu_hat + sigma2_hat / 2)
        also: [typical * exp(sigma2_hat / 2)]
        symbol: \hat E(X)
        label: the maximum likelihood estimate of the mean
    require: [mu_hat > 0.5, 0.15 < sigma2_hat < 0.7]
    decimals: 4
    ask:
      - mu_hat
      - sigma2_hat
      - {id: typical, unit: mg/m³}
      - {id: average, unit: mg/m³}

  - id: pareto-mle
    title: Large claims
    text: |
      An insurer passes every claim above {{ c }} thousand euros to a reinsurer. Last year's were, in
      thousands of euros,

      {{ x }}.

      Treat them as a random sample from a Pareto distribution.
    data:
      n: 8
      c: pick([20, 25, 40, 50])
      x: round(pareto(uniform(1.6, 2.6), c, n))
      t: c * integer(2, 3)
    solve: {mle: x ~ pareto(minimum=c)}
    define:
      tail:
        value: (c / t)^shape_hat
        symbol: \hat P(X > t)
        label: the estimated probability of a claim above $t$
        min: 0
        max: 1
    require: [all(x > c), 1.2 < shape_hat < 2.6]
    decimals: 4
    ask:
      - shape_hat
      - se_shape
      - id: tail
        prompt: Find the maximum likelihood estimate of the probability that such a claim exceeds {{ t }} thousand euros.

  - id: weibull-mle
    title: Wind at a turbine site
    text: |
      A mast recorded the wind speed, in metres per second, at noon on {{ n }} days picked at random:

      {{ x }}.

      {{ histogram(x, xlabel="Wind speed (m/s)") }}

      Treat the speeds as a random sample from a Weibull distribution. The likelihood equations have no closed
      solution, so use software.
    data:
      n: 30
      x: round(weibull(uniform(1.8, 2.5), uniform(6, 9), n), 1)
      v: pick([3, 3.5, 4])
    solve: {mle: x ~ weibull}
    define:
      turning:
        value: exp(-(v / scale_hat)^shape_hat)
        symbol: \hat P(X > v)
        label: the estimated probability of a speed above $v$
        min: 0
        max: 1
    ask:
      - shape_hat
      - {id: scale_hat, unit: m/s}
      - id: turning
        prompt: The turbine turns at speeds above {{ v }} m/s. Find the fitted probability of that at noon.
