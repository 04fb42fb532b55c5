# Outlives one harness process, and removes whatever that leaves behind. See resources.py.
# Arguments: the process's folder, the variable that marks its servers, the label of its containers.
trap '' HUP INT TERM
folder=$1 mark=$2 label=$3

# Input ends when the harness and its supervisors are gone. The last line says whether Docker holds anything.
docker=no
while read -r line; do docker=$line; done

# Supervisors kill their own servers, so this finds only those of a supervisor that was itself killed.
for environment in $(grep -lsz "^$mark\." /proc/[0-9]*/environ); do
    pid=${environment#/proc/}
    kill -KILL "${pid%/environ}"
done

if [ "$docker" = yes ]; then
    sleep 1 # for a container that was being created, and for one that is handing its files back
    for id in $(docker ps --all --quiet --filter "label=$label"); do docker rm --force --volumes "$id"; done
    for id in $(docker network ls --quiet --filter "label=$label"); do docker network rm "$id"; done
fi

rm -rf "$folder" || { chmod -R u+rwX "$folder"; rm -rf "$folder"; }
