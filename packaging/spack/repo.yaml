repo:
  namespace: weft
