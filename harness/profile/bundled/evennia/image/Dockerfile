ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

# The game is not in the image: the harness copies it into each scenario's folder.
# With no version, it is the one that pip would install beside the harness on the base's Python.
ARG EVENNIA_VERSION=
RUN pip install --no-cache-dir "evennia${EVENNIA_VERSION:+==$EVENNIA_VERSION}" || { \
    echo "pip could not install Evennia ${EVENNIA_VERSION} on $(python --version)."; \
    echo "Evennia 6 needs Python 3.12 or later. container.base in the profile chooses the Python."; exit 1; }
