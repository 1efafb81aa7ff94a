verdict: stack-imbalance
fault: pops one register fewer than it pushed
