ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}

RUN pip install --no-cache-dir "psycopg[binary]>=3.2" "PyMySQL>=1.1"

ENV PYTHONPATH=/opt/game
COPY . /opt/game/refserver
# A container keeps no bytecode, so without this each start would compile all that it imports.
RUN python3 -m compileall -q /opt/game && python3 -m refserver --help > /dev/null

EXPOSE 4000
CMD ["python3", "-m", "refserver", "--host", "0.0.0.0", "--port", "4000", "--database", "sqlite:////data/game.db"]
