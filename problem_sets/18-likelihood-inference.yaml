# The stories and data in these sets are invented.
title: "Homework 18: Inference from a likelihood"
distributions:
  wear:
    pdf: k * x^(k - 1) / theta * exp(-x^k / theta)
    support: [0, inf]
    parameters: {theta: [0, inf], k: [0, inf]}
problems:
  - id: poisson-ratio-test
    title: Calls to a lifeboat
    text: |
      A lifeboat station's plan assumes {{ planned }} calls a month on average. The calls in {{ n }} months were

      {{ x }}.

      Treat the counts as independent and Poisson.
    data:
      n: 12
      planned: integer(3, 5)
      x: poisson(planned * uniform(1.15, 1.45), n)
    solve: {mle: x ~ poisson, h0: {rate: planned}}
    require: [1.5 < lrt < 9]
    ask:
      - {id: log_likelihood, type: formula, value: loglik}
      - rate_hat
      - lrt
      - p_lrt

  - id: delta-method
    title: Panes without a flaw
    text: |
      An inspector counted the bubbles in {{ n }} panes of hand-made glass:

      {{ x }}.

      Treat the counts as independent and Poisson with mean $\lambda$. The chance that a pane has no bubble is then
      $\tau = e^{-\lambda}$.
    data:
      n: 15
      x: poisson(uniform(1.2, 1.9), n)
    solve: {mle: x ~ poisson, of: {tau: exp(-rate)}}
    require: [1.1 < rate_hat < 2.1]
    decimals: 4
    ask:
      - id: tau_hat
        mistakes:
          - {value: sum(x == 0) / n, message: This is the share of flawless panes. Put the estimate of λ into the formula.}
      - se_tau
      - tau_low
      - tau_high

  - id: known-power
    title: Brake pads
    text: |
      The life $X$ of a brake pad, in years, has the density $f(x) = \frac{k}{\theta}\,x^{k - 1} e^{-x^k / \theta}$
      for $x > 0$, where $\theta > 0$ and the maker knows that $k = {{ k }}$. A random sample of {{ n }} pads lasted

      {{ x }}.
    data:
      n: 6
      k: integer(2, 4)
      x: round(wear(integer(8, 14), k, n), 1)
    solve: {mle: x ~ wear(k=k)}
    require: [all(x > 0)]
    ask:
      - score
      - information
      - theta_hat
      - id: mse_theta
        prompt: The estimator is unbiased. Find its mean squared error, with $\theta$ at its estimate.
        decimals: 2
