<?xml version="1.0" ?>
<System materialsEndMark="1" openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="30"/>
		<Particle mass="30"/>
		<Particle mass="30"/>
		<Particle mass="30"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force cutoff="0.9" damping="2.5" dielectric="1.5" electricField="1 0 -2.5" ewaldTolerance="1e-05" forceGroup="31" method="DSF" mixing="Geometric" name="%22salt%22 %26 %3Cmore%3E" periodicX="1" periodicY="1" periodicZ="1" tailCorrection="1" type="ChargedPairForce" version="2">
			<Types count="3">
				<Type name="H5%271"/>
				<Type name="Na"/>
				<Type name="Cl"/>
			</Types>
			<Terms count="8">
				<Term count="2" cutoff="none" form="LennardJones" parameters="0.3 0.2" shift="1" switch="none" type1="H5%271" type2="H5%271"/>
				<Term count="2" cutoff="none" form="LennardJones" parameters="0.5 0.25" shift="1" switch="none" type1="Na" type2="Na"/>
				<Term count="3" cutoff="0.8" form="Buckingham" parameters="1e+05 0.03 0.001" shift="0" switch="none" type1="Na" type2="Cl"/>
				<Term count="5" cutoff="none" form="BornMayerHuggins" parameters="20 0.03 0.27 0.001 -1e-05" shift="0" switch="none" type1="Na" type2="Cl"/>
				<Term count="3" cutoff="none" form="Morse" parameters="10 20 0.25" shift="0" switch="0.7" type1="Na" type2="Cl"/>
				<Term count="2" cutoff="0.4" form="ZBL" parameters="11 17" shift="0" switch="0" type1="Na" type2="Cl"/>
				<Term count="7" cutoff="none" form="Tabulated" parameters="0.1 0.9 5 3 2 1 0" shift="0" switch="none" type1="Cl" type2="Na"/>
				<Term cutoff="none" expression="A*exp(-r/b); b=0.1" form="Expression" shift="0" switch="none" type1="Na" type2="Na">
					<Constants count="1">
						<Constant name="A" value="40"/>
					</Constants>
				</Term>
			</Terms>
			<Particles charges="2*0.3333333333333333 7 -0.30000000000000004" count="4" types="2*1 -1 2"/>
			<Exceptions coulombScales="0.5" count="1" pairScales="0.3333333333333333" particle1="3" particle2="0"/>
		</Force>
	</Forces>
	<MaterialsEndMark/>
</System>
