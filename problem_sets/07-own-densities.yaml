# The stories and data in these sets are invented.
title: "Homework 7: Densities without a name"
distributions:
  power:
    pdf: (theta + 1) * x^theta
    support: [0, 1]
    parameters: {theta: [-1, inf]}
  radial:
    pdf: x / theta * exp(-x^2 / (2 * theta))
    support: [0, inf]
    parameters: {theta: [0, inf]}
  genotype:
    pmf: {0: (1 - theta)^2, 1: 2 * theta * (1 - theta), 2: theta^2}
    parameters: {theta: [0, 1]}
  delayed:
    pdf: lambda * exp(-lambda * (x - a))
    support: [a, inf]
    parameters: {lambda: [0, inf], a: [-inf, inf]}
problems:
  - id: power-density
    title: Battery charge
    text: |
      When a hire scooter is picked up, the share $X$ of its battery that is charged has the density
      $f(x) = (\theta + 1)\,x^\theta$ for $0 < x < 1$, where $\theta > -1$. A random sample of {{ n }} gave

      {{ x }}.
    data:
      n: 6
      x: round(power(uniform(1.5, 3), n), 2)
    solve: {mle: x ~ power, mom: x ~ power}
    require: [all(0 < x < 1), 1 < mle.theta_hat < 4, mom.theta_hat > 1]
    decimals: 4
    ask:
      - id: estimator
        type: formula
        value: mle.theta_hat
        prompt: Give the maximum likelihood estimator of $\theta$ as a formula.
      - {id: by_likelihood, value: mle.theta_hat, prompt: Its value for these data}
      - {id: by_moments, value: mom.theta_hat, prompt: 'The method of moments estimate $\tilde\theta$'}

  - id: radial-density
    title: Landing a drone
    text: |
      A drone lands a distance $X$, in decimetres, from the centre of its pad. The density is
      $f(x) = \frac{x}{\theta}\,e^{-x^2 / (2\theta)}$ for $x > 0$, where $\theta > 0$. In {{ n }} independent
      landings the distances were

      {{ x }}.
    data:
      n: 8
      x: round(radial(uniform(4, 12), n), 1)
      r: integer(4, 6)
    solve: {mle: x ~ radial}
    define:
      on_pad:
        value: 1 - exp(-r^2 / (2 * theta_hat))
        symbol: \hat P(X \le r)
        label: the integral of the fitted density from 0 to $r$
        min: 0
        max: 1
    require: [all(x > 0), 4 < theta_hat < 14]
    ask:
      - {id: theta_hat, prompt: 'The maximum likelihood estimate $\hat\theta$', unit: dm²}
      - {id: se_theta, prompt: Its large-sample standard error, unit: dm²}
      - id: on_pad
        prompt: Find the maximum likelihood estimate of the probability of landing within {{ r }} dm of the centre.
        decimals: 4

  - id: genotype-counts
    title: Snail shells
    text: |
      A snail carries 0, 1 or 2 copies of a gene for a banded shell, with probabilities $(1 - \theta)^2$,
      $2\theta(1 - \theta)$ and $\theta^2$. A random sample of {{ n }} snails gave these counts.

      {{ table(x, snails, headers=["Copies", "Snails"]) }}
    data:
      copies: genotype(uniform(0.25, 0.45), integer(60, 140))
      x: [0, 1, 2]
      snails: tally(copies, x)
    solve: {mle: x ~ genotype, freq: snails}
    define:
      half_mean: xbar / 2  # the estimate by another route, with its own rounding
      one_copy:
        value: 2 * theta_hat * (1 - theta_hat)
        also: 2 * half_mean * (1 - half_mean)
        symbol: \hat P(X = 1)
        label: the fitted probability of exactly one copy
      expected:
        value: n * one_copy
        symbol: E_1
        label: the expected count
    require: [all(snails > 3)]
    decimals: 4
    ask:
      - {id: theta_hat, prompt: 'The maximum likelihood estimate $\hat\theta$', also_accept: half_mean}
      - {id: se_theta, prompt: Its large-sample standard error, decimals: 5}
      - id: expected
        prompt: How many of the {{ n }} snails does the fitted model expect to carry exactly one copy?
        decimals: 3
        mistakes:
          - {value: n * one_copy / 2, message: "The one copy can come from either parent, which gives a factor of 2."}

  - id: delayed-density
    title: Server replies
    text: |
      A server's reply takes a fixed travel time $a$ and then a random time in a queue. The total $X$, in
      milliseconds, has the density $f(x) = \lambda\,e^{-\lambda (x - a)}$ for $x \ge a$. A random sample of
      {{ n }} replies took

      {{ x }}.
    data:
      n: 8
      x: round(delayed(1 / uniform(4, 8), uniform(15, 40), n), 1)
    solve: {mle: x ~ delayed}
    require: [0.11 < lambda_hat < 0.4]
    decimals: 4
    ask:
      - {id: a_hat, prompt: The maximum likelihood estimate of $a$, unit: ms, decimals: 1}
      - {id: lambda_hat, prompt: The maximum likelihood estimate of $\lambda$, unit: 1/ms}
      - id: boundary
        type: manual
        points: 2
        prompt: Why can the estimate of $a$ not be found by setting a derivative to zero?
        answer: >-
          The log-likelihood rises steadily with $a$, at the rate $n\lambda$, until $a$ reaches the smallest
          observation. Beyond that the likelihood is zero. So the maximum is at the edge, where the derivative is
          not zero.
