# Installs the controller that adds OpenShift machines for AppWrappers, here at most five.
apiVersion: codeflare.codeflare.dev/v1alpha1
kind: InstaScale
metadata:
  name: scaler
spec:
  maxScaleoutAllowed: 5
