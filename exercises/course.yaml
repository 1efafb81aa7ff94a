title: Stacks
id: stacks
