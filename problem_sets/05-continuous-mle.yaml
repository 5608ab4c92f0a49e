# The stories and data in these sets are invented. Choose a secret seed before you build one for a class.
title: "Homework 5: Maximum likelihood for measurements"
seed: continuous-mle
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
