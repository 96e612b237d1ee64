# Gets two claims. A download Job fills them, and the job itself is queued only after that.
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoJob
metadata:
  name: fine-tune
spec:
  gpus: 1
  # After two hours the job gives up its GPU if another workload is waiting for one.
  duration: 2h
  entrypoint: python /workload/code/train.py
  storage:
    storageEnabled: true
    data:
      storageSize: 10Gi
      download:
        git:
          - repository: https://git.example.com/team/training.git
            targetPath: code
    huggingFace:
      storageSize: 20Gi
      preCacheRepos:
        - repoId: your-team/base-model
