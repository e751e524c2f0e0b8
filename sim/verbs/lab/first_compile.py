"""Run as a program, compiles every game that the app offers, while the designer reads the page."""

from sim.verbs.lab.topics import topics
from sim.verbs.run import run

if __name__ == "__main__":
    for experiment in dict.fromkeys(own for listed in topics().values() for own in listed):
        run(experiment, trials=1, threads=1)
