# A CPU head and up to eight GPU workers on AWS. From the repository's root:
#
#   ray up cluster.yaml
#   ray dashboard cluster.yaml    # an SSH tunnel to 127.0.0.1:8265
#   rlga submit paper --address http://127.0.0.1:8265 --out results/paper --device cuda
#   ray down cluster.yaml
cluster_name: rlga-ray
auth_mode: token  # `ray up` sends yours to the nodes; make one with `ray get-auth-token --generate`
max_workers: 8
upscaling_speed: 8.0
idle_timeout_minutes: 3

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  container_name: rlga-ray
  head_image: rayproject/ray:2.61.0-py311-cpu
  worker_image: rayproject/ray:2.61.0-py311-gpu

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # it runs the driver and no trials
    node_config:
      InstanceType: m6i.xlarge
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150}
  gpu:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 4, GPU: 1}
    node_config:
      InstanceType: g5.xlarge
      InstanceMarketOptions: {MarketType: spot}
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150}

file_mounts:
  ~/rlga-requirements.txt: deploy/requirements.txt

# These replace Ray's own set-up, which would install a nightly build.
setup_commands:
  - pip install --requirement ~/rlga-requirements.txt
head_setup_commands:
  - pip install boto3==1.45.11
worker_setup_commands: []

# `ray stop` lets `ray up` restart a node; each has its own container.
# The dashboard runs any code that it is sent, so it listens on loopback only.
head_start_ray_commands:
  - ray stop
  - >-
    ray start --head --port=6379 --dashboard-host=127.0.0.1 --disable-usage-stats
    --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ray start --address=$RAY_HEAD_IP:6379
