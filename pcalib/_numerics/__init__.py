"""The arithmetic under the statistics, and the checks on its inputs."""
