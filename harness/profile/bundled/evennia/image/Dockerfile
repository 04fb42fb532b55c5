ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# The game is not in the image: the harness copies it into each scenario's folder.
ARG EVENNIA_VERSION=5.0.1
RUN pip install --no-cache-dir "evennia==${EVENNIA_VERSION}"
