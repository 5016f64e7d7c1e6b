name: backprop
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12  # exact, since Binder takes a range to mean its own default, which is too old
  - pip
  - pip:
      - -r requirements.txt
