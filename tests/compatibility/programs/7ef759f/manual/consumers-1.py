import peirce

for delivery in peirce.subscribe(types="peirce.run.completed", follow=False):
    print(delivery.run, delivery.seq, delivery.event)
