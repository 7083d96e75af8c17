"""The class folder and its gradebook."""
