result:
  score: 0.625
