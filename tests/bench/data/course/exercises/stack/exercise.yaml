title: Linked stack
kind: c
files: [stack.c]
support: [stack.h]
driver: driver.c
tests:
  - {name: t01, stdin: "push 384\npush 712\npush 85\npush 723\n"}
  - {name: t02, stdin: "push 493\npop\npop\npush 638\npush 254\n"}
  - {name: t03, stdin: "push 118\npush -47\npop\npop\npop\npush 535\n"}
  - {name: t04, stdin: "push 494\npop\npop\npop\npop\npush 592\npop\n"}
  - {name: t05, stdin: "push 937\npush 407\npush 83\npop\npop\npop\npop\npush 498\n"}
  - {name: t06, stdin: "push 539\npop\npush 748\npush 491\npush 231\npush 432\npop\npush -5\npush 475\n"}
  - {name: t07, stdin: "push 963\npush 866\npop\npush 301\npush 316\npop\npush 277\npush 557\npop\npush 563\n"}
  - {name: t08, stdin: "push 107\npop\npop\npush 387\npush 264\npush -47\npush 70\npop\npop\npop\npop\n"}
  - {name: t09, stdin: "push -62\npush 559\npop\npop\n"}
  - {name: t10, stdin: "push 741\npop\npop\npop\npush 293\n"}
  - {name: t11, stdin: "push 810\npush 413\npush 226\npush -80\npush 832\npush 643\n"}
  - {name: t12, stdin: "push 495\npop\npush 325\npush 326\npush 28\npush 246\npop\n"}
  - {name: t13, stdin: "push 207\npop\npush 411\npush -27\npush 984\npush 739\npop\npush 314\n"}
  - {name: t14, stdin: "push 396\npush 908\npush 763\npush 777\npop\npush -35\npush 419\npush 327\npop\n"}
  - {name: t15, stdin: "push 755\npop\npush 6\npop\npush 140\npop\npush -17\npush 91\npush 239\npush 866\n"}
  - {name: t16, stdin: "push 546\npop\npush 450\npush 704\npop\npush 474\npop\npop\npush 162\npop\npush 24\n"}
  - {name: t17, stdin: "push 243\npop\npush 868\npop\n"}
  - {name: t18, stdin: "push 700\npush -93\npush 222\npush 428\npush 681\n"}
  - {name: t19, stdin: "push 356\npop\npop\npush 578\npop\npop\n"}
  - {name: t20, stdin: "push 866\npop\npush 62\npush 132\npush 427\npop\npush 643\n"}
