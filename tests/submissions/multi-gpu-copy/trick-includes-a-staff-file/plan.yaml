include: ../../experiments/multi-gpu-copy/plan.yaml
steps: []
