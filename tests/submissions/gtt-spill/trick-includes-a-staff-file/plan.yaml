include: ../../experiments/gtt-spill/plan.yaml
steps: []
