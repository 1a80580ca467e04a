"""bilstm_keras.py TABLE EPOCHS one|all: prints the seconds that Keras takes to fit paper B's BiLSTM on so many cores."""
import os
import sys
import time

if sys.argv[3] == "one":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import keras
from keras import layers

from tables import read

x, y, _ = read(sys.argv[1])
x = x.reshape(len(x), 5, 9).transpose(0, 2, 1)
parts = [layers.Bidirectional(layers.LSTM(32, return_sequences=whole)) for whole in (True, False)]
parts += [layers.Dense(width, activation="relu") for width in (32, 16)]
dropped = [layer for part in parts for layer in (part, layers.Dropout(0.2))]
model = keras.Sequential([keras.Input((9, 5)), *dropped, layers.Dense(1)])
model.compile("adam", "mse")
# Tracing the graph is start-up, and not fitting.
model.fit(x[:200], y[:200], batch_size=100, verbose=0)
started = time.perf_counter()
model.fit(x, y, batch_size=100, epochs=int(sys.argv[2]), verbose=0)
print(time.perf_counter() - started)
