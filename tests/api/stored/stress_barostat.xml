<?xml version="1.0" ?>
<Force forceGroup="0" frequency="7" name="StressBarostat" randomSeed="3" strainRates="0 0 0.001 0 0 -0.002" temperature="450" type="StressBarostat" version="1">
	<Targets count="2">
		<Target components="xx=yy" pressure="1.5"/>
		<Target components="xy" pressure="-2"/>
	</Targets>
</Force>
