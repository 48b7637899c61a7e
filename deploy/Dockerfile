# The image of deploy/rayjob.yaml. Build it from the repository's root:
#   docker build --file deploy/Dockerfile --tag registry.example.com/rlga-ray:0.5.0 .
FROM rayproject/ray:2.61.0-py311-gpu
COPY --chown=ray pyproject.toml README.md LICENSE deploy/requirements.txt /tmp/source/
COPY --chown=ray rlga_ray /tmp/source/rlga_ray
COPY --chown=ray experiments /tmp/source/experiments
COPY --chown=ray instances /tmp/source/instances
RUN pip install --no-cache-dir --requirement /tmp/source/requirements.txt /tmp/source
