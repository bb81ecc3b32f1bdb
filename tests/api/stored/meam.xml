<?xml version="1.0" ?>
<System materialsEndMark="1" openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x=".36000000000000004" y="0" z="0"/>
		<B x=".0108" y=".36000000000000004" z="0"/>
		<C x="-.021600000000000005" y=".04320000000000001" z="1.08"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
		<Particle mass="60"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force forceGroup="0" name="MEAMForce" periodicX="1" periodicY="1" periodicZ="1" type="MEAMForce" version="1">
			<Potential library="# Not fitted to anything.%0A%27Ni%27 %27fcc%27 12 28 58.69%0A5.0 2.6 1.5 5.5 1.7 3.535534 4.4 0.95%0A1 3.1 1.8 4.3 1.0 3%0A%27Fe%27 %27bcc%27 8 26 55.85%0A5.2 4.1 1.1 1.3 0.9 2.840563 4.2 0.6%0A1 2.5 1.6 -3.0 1.2 3%0A%27Co%27 %27hcp%27 12 27 58.93%0A5.3 3.4 0.5 0.2 3.9 2.52 4.3 0.9%0A1 2.9 4.8 -1.1 0.9 3%0A" parameters="rc = 4.3%0AEc(1,2) = 4.5%0Are(1,2) = 2.44%0Aalpha(1,2) = 5.1%0Adelta(1,3) = -0.1%0Adelta(2,3) = 0.05%0Ann2(1,1) = 1%0ACmin(1,1,1) = 0.27%0ACmax(1,1,1) = 2.8%0ACmin(1,1,2) = 0.36%0ACmax(1,1,2) = 2.6%0ACmin(1,1,3) = 0.45%0ACmax(1,1,3) = 2.4%0Ann2(1,2) = 1%0ACmin(1,2,1) = 0.34%0ACmax(1,2,1) = 2.7%0ACmin(1,2,2) = 0.43%0ACmax(1,2,2) = 2.5%0ACmin(1,2,3) = 0.52%0ACmax(1,2,3) = 2.3%0Ann2(2,2) = 1%0ACmin(2,2,1) = 0.45%0ACmax(2,2,1) = 2.7%0ACmin(2,2,2) = 0.54%0ACmax(2,2,2) = 2.5%0ACmin(2,2,3) = 0.63%0ACmax(2,2,3) = 2.3%0Ann2(1,3) = 1%0ACmin(1,3,1) = 0.41%0ACmax(1,3,1) = 2.6%0ACmin(1,3,2) = 0.50%0ACmax(1,3,2) = 2.4%0ACmin(1,3,3) = 0.59%0ACmax(1,3,3) = 2.2%0Ann2(2,3) = 1%0ACmin(2,3,1) = 0.52%0ACmax(2,3,1) = 2.6%0ACmin(2,3,2) = 0.61%0ACmax(2,3,2) = 2.4%0ACmin(2,3,3) = 0.70%0ACmax(2,3,3) = 2.2%0Ann2(3,3) = 1%0ACmin(3,3,1) = 0.63%0ACmax(3,3,1) = 2.6%0ACmin(3,3,2) = 0.72%0ACmax(3,3,2) = 2.4%0ACmin(3,3,3) = 0.81%0ACmax(3,3,3) = 2.2%0A%0Aattrac(1,1) = 0.05%0Arepuls(1,1) = 0.1%0Aattrac(1,2) = 0.03%0Arepuls(1,2) = 0.08%0A%0Alattce(1,2) = %27b2%27%0Aialloy = 2%0Aaugt1 = 0%0Aerose_form = 2%0A">
				<Elements count="3">
					<Element name="Ni"/>
					<Element name="Fe"/>
					<Element name="Co"/>
				</Elements>
			</Potential>
			<Particles count="11" types="0 1 2 0 1 2 0 1 2 0 1"/>
		</Force>
	</Forces>
	<MaterialsEndMark/>
</System>
