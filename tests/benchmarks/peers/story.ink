VAR rounds = 0
VAR coins = 0
-> start

== start
Mara: Good morning, traveller. The baker has been asking after you.
Mara: She says that the mill has stopped, and nobody knows why.
~ rounds = (rounds + 1) % 100
Mara: That makes {rounds} times that I have told you.
{ rounds % 2 == 0:
    Mara: It was the wind, I expect.
- else:
    Mara: It was the miller, I expect.
}
Mara: Will you go and look?
+ [I will go at once.]
    ~ coins += 5
    Mara: Then take this for your trouble.
+ [Ask me again tomorrow.]
    Mara: I shall, you know.
- Mara: Mind the geese on your way.
-> market

== market
Grocer: Apples, pears and plums, all picked this morning.
Grocer: You look like someone who has had no breakfast.
{ coins > 20:
    ~ coins = 0
    Grocer: A whole basket? You are my best customer.
}
Grocer: Come again.
-> start
