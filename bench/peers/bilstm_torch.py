"""bilstm_torch.py TABLE EPOCHS: prints the seconds that PyTorch takes to fit paper B's BiLSTM on one core."""
import sys
import time

import torch
from torch import nn

from tables import read

torch.set_num_threads(1)
x, y, _ = map(torch.from_numpy, read(sys.argv[1]))
x = x.reshape(len(x), 5, 9).transpose(1, 2).contiguous()
lstm = nn.LSTM(5, 32, num_layers=2, bidirectional=True, batch_first=True, dropout=0.2)
hidden = [part for pair in ((64, 32), (32, 16)) for part in (nn.Dropout(0.2), nn.Linear(*pair), nn.ReLU())]
head = nn.Sequential(*hidden, nn.Dropout(0.2), nn.Linear(16, 1))
optimiser = torch.optim.Adam([*lstm.parameters(), *head.parameters()], fused=True)
started = time.perf_counter()
for _ in range(int(sys.argv[2])):
    for rows in torch.randperm(len(y)).split(100):
        _, (states, _) = lstm(x[rows])
        loss = ((head(torch.cat([states[2], states[3]], 1)).squeeze(1) - y[rows]) ** 2).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
print(time.perf_counter() - started)
