format: jb-book
root: book/welcome
parts:
  - caption: The problem
    numbered: 1
    chapters:
      - file: notebooks/01_learning_without_negatives
      - file: notebooks/02_deriving_b
      - file: notebooks/03_choosing_b
  - caption: Similarity
    numbered: 1
    chapters:
      - file: notebooks/04_reliable_negatives
      - file: notebooks/05_similarity_weights
      - file: notebooks/06_weighted_svm
  - caption: Reproduction
    numbered: 1
    chapters:
      - file: notebooks/07_figure_2
      - file: notebooks/08_spul_tables
      - file: notebooks/09_bpr_tables
      - file: notebooks/10_scorecard
  - caption: Beyond
    numbered: 1
    chapters:
      - file: notebooks/11_method_family
      - file: notebooks/12_priors_and_thresholds
      - file: notebooks/13_when_pu_fails
      - file: notebooks/14_streams
      - file: notebooks/15_your_own_documents
  - caption: For reference
    chapters:
      - file: book/notation
      - file: book/errata
      - file: book/teaching
      - file: book/data
      - file: book/commands
      - file: book/find
      - file: book/reference
      - file: book/benchmarks
      - file: book/publishing
      - file: book/bibliography
