repo:
  namespace: kaname
  api: v2.0
