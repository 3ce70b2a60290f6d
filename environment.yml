name: regularisation-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - contourpy>=1.2
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - latex2mathml>=3.77
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert>=7.16.6
  - nbformat>=5.10
  - numpy>=2.0
  - pandas>=2.2
  - scikit-learn>=1.6,<1.14
  - scipy>=1.13
  - voila>=0.5.8
  - nbval>=0.11
  - pytest>=8.2
  - pyyaml>=6.0
  - pip
  - pip:
      - ziamath>=0.13
      - playwright>=1.48
      - .
