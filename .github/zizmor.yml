rules:
  # `$/` takes an action from the commit that started the run. For a pull request that is the stranger's, and for a Play
  # run that waited it is older than the checkout. So the set-up action comes from the checkout, by `./`.
  self-repository:
    ignore: [play.yml, publish.yml, verify.yml]
