# Set the image (see Dockerfile), the bucket and a service account that may write to it, then:
#   kubectl apply --filename deploy/rayjob.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: rlga-paper
spec:
  entrypoint: rlga run paper --out s3://example-bucket/paper --address auto --device cuda
  backoffLimit: 3  # a retry gets a new cluster and continues from the bucket
  shutdownAfterJobFinishes: true
  runtimeEnvYAML: |
    env_vars:
      RAY_JOB_STOP_WAIT_TIME_S: "120"
  rayClusterSpec:
    rayVersion: "2.61.0"
    enableInTreeAutoscaling: true
    autoscalerOptions:
      idleTimeoutSeconds: 120
    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams:
        num-cpus: "0"
        disable-usage-stats: "true"
      template:
        spec:
          serviceAccountName: rlga
          containers:
            - name: head
              image: &image registry.example.com/rlga-ray:0.5.0
              resources:
                requests: {cpu: "2", memory: 8Gi}
                limits: {cpu: "2", memory: 8Gi}
    workerGroupSpecs:
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: worker
                image: *image
                resources:
                  requests: {cpu: "2", memory: 8Gi, nvidia.com/gpu: "1"}
                  limits: {cpu: "2", memory: 8Gi, nvidia.com/gpu: "1"}
