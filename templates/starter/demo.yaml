title: Homework 1
course: Statistics 101 (a demonstration, with invented students)
instructions: Your data are your own. Give each answer to the decimals shown beside it.
problems:
  - simple-line
  - normal-mle
  - gamma-moments
