<?xml version="1.0" ?>
<Force forceGroup="0" frequency="30" name="MonteCarloSwaps" randomSeed="-4" temperature="450" trialsPerAtom="0.5" type="MonteCarloSwaps" version="1">
	<Elements count="2">
		<Element name="Ni"/>
		<Element name="Al"/>
	</Elements>
</Force>
